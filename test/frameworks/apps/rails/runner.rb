# Uses the recipe's model. recipes.py describes the protocol.

def save(link, fields)
  return link.slice(:code, :url) if link.update(fields)

  { errors: link.errors.to_hash.transform_values(&:first) }
end

def follow(code)
  request = Rack::MockRequest.env_for("/#{ERB::Util.url_encode(code)}")
  status, headers = Rails.application.routes.call(request)
  [status, headers["Location"]]
end

def answer(action, code, fields)
  return follow(code) if action == "follow"

  link = action == "create" ? ShortLink.new : ShortLink.find_link(code)
  action == "find" ? link&.slice(:code, :url) : save(link, fields)
end

$stdout.sync = true
$stdin.each_line { |line| puts answer(*JSON.parse(line)).to_json }
