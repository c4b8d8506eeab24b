require "active_record/connection_adapters/postgresql_adapter"

# A primary key that is not a number takes no values from a sequence.
module OnlyNumbersHaveSequences
  def pk_and_sequence_for(table)
    key, sequence = super
    return unless key

    type = columns(table).find { |column| column.name == key }.type
    [key, (sequence if %i[integer decimal].include?(type))]
  end
end

ActiveRecord::ConnectionAdapters::PostgreSQLAdapter.prepend(OnlyNumbersHaveSequences)
