link = ShortLink.create!(url: "https://example.com/old")
link.update!(url: "https://example.com/new")
puts ShortLink.find_link(link.code.upcase).url # prints https://example.com/new
