class CreateShortLinks < ActiveRecord::Migration[6.1]
  def up
    enable_extension "shortcode"
    create_table :short_links do |t|
      t.string :code, null: false
      t.text :url, null: false
      t.datetime :expires_at
      t.index 'lower(code COLLATE "C")', unique: true, name: "short_links_code"
    end
    execute <<~SQL
      SELECT shortcode.define_space('links',
        '{"target": "short_links", "ignore_case": true, "time_zone": "UTC"}')
    SQL
  end

  def down
    execute "SELECT shortcode.drop_space('links')"
    drop_table :short_links
  end
end
