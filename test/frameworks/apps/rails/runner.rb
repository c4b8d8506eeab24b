# Uses the recipe's model. recipes.py describes the protocol.

def save(link, fields)
  return link.slice(:code, :url) if link.update(fields)

  { errors: link.errors.to_hash.transform_values(&:first) }
end

$stdout.sync = true
$stdin.each_line do |line|
  action, code, fields = JSON.parse(line)
  link = action == "create" ? ShortLink.new : ShortLink.lookup(code)
  puts((action == "find" ? link&.slice(:code, :url) : save(link, fields)).to_json)
end
