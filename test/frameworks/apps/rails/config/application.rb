require "rails"
require "action_controller/railtie"
require "active_record/railtie"

class Application < Rails::Application
  config.load_defaults 6.1
  config.root = File.expand_path("..", __dir__)
  config.eager_load = false
end
