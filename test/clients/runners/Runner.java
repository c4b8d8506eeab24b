import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.StringJoiner;

/** Calls the functions of a snippet. clients.py describes the protocol. */
public class Runner {
  public static void main(String[] arguments) throws Exception {
    var input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var output = new PrintStream(System.out, true, UTF_8);
    var env = System.getenv();
    var url =
        "jdbc:postgresql://%s:%s/%s"
            .formatted(env.get("PGHOST"), env.get("PGPORT"), env.get("PGDATABASE"));
    try (var connection = DriverManager.getConnection(url, env.get("PGUSER"), "")) {
      for (String line; (line = input.readLine()) != null; ) {
        output.println(answer(connection, line.split("\t", -1)));
      }
    }
  }

  // By reflection, since the caller names the function.
  private static String answer(Connection connection, String[] words) throws Exception {
    var types = new Class<?>[words.length];
    Arrays.fill(types, String.class);
    types[0] = Connection.class;
    var values = Arrays.copyOf(words, words.length, Object[].class);
    values[0] = connection;

    Object result;
    try {
      result = Class.forName("Posts").getMethod(words[0], types).invoke(null, values);
    } catch (InvocationTargetException thrown) {
      if (thrown.getCause() instanceof SQLException error) return "error\t" + error.getSQLState();
      throw thrown;
    }

    var fields = new StringJoiner("\t").add("ok");
    if (result instanceof Record) {
      for (var component : result.getClass().getRecordComponents()) {
        fields.add((String) component.getAccessor().invoke(result));
      }
    } else if (result != null) {
      fields.add((String) result);
    }
    return fields.toString();
  }
}
