class ShortLink < ApplicationRecord
  validate :ask_database
  after_create :read_code

  # Finds a link in any letter case, by the expression that the index has.
  def self.find_link(code)
    find_by('lower(code COLLATE "C") = lower(? COLLATE "C")', code) unless code.include?("\0")
  end

  def self.lookup(code)
    return { "status" => "unknown" } if code.include?("\0")

    query_row("SELECT status, url FROM shortcode.lookup(?)", code)
  end

  def self.query_row(sql, *values)
    connection_pool.with_connection { |database| database.select_one(sanitize_sql([sql, *values])) }
  end

  private

  def ask_database
    new_alias = code.to_s unless code.to_s.casecmp(code_was.to_s).zero?
    problems = self.class.query_row(<<~SQL, url, new_alias)
      SELECT (shortcode.url_problem(?)).message AS url, (shortcode.alias_problem(?)).message AS code
    SQL
    problems.compact.each { |name, text| errors.add(name, text) }
  end

  # Active Record does not read back a column that a trigger filled in.
  def read_code
    self.code = self.class.unscoped.where(id: id).pick(:code)
    clear_attribute_changes([:code])
  end
end
