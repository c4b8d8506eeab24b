import java.sql.Connection;
import java.sql.SQLException;

/** JDBC. Passing a code with setString works with the driver's default settings. */
public class Posts {
  public record Post(String code, String title) {}

  public static String publish(Connection connection, String url, String title)
      throws SQLException {
    connection.setAutoCommit(false);
    try (var link = connection.prepareStatement("SELECT insert_link(?)");
        var post = connection.prepareStatement("INSERT INTO posts (code, title) VALUES (?, ?)")) {
      link.setString(1, url);
      var rows = link.executeQuery();
      rows.next();
      String code = rows.getString(1);
      post.setString(1, code);
      post.setString(2, title);
      post.executeUpdate();
      connection.commit();
      return code;
    } catch (SQLException error) {
      connection.rollback();
      throw error;
    } finally {
      connection.setAutoCommit(true);
    }
  }

  public static String resolve(Connection connection, String code) throws SQLException {
    try (var query = connection.prepareStatement("SELECT resolve_link(?)")) {
      query.setString(1, code);
      var rows = query.executeQuery();
      rows.next();
      return rows.getString(1);
    }
  }

  public static Post find(Connection connection, String code) throws SQLException {
    try (var query = connection.prepareStatement("SELECT code, title FROM posts WHERE code = ?")) {
      query.setString(1, code);
      var rows = query.executeQuery();
      return rows.next() ? new Post(rows.getString("code"), rows.getString("title")) : null;
    }
  }
}
