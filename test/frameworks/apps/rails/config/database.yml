development:
  adapter: postgresql
  database: <%= ENV["PGDATABASE"] %>
test:
  adapter: postgresql
  database: app_test
