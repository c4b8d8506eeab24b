// The default reserved words: usual routes of a web application.
"about", "account", "admin", "api", "app", "assets", "auth", "blog", "contact", "dashboard", "docs",
"download", "favicon", "health", "help", "home", "images", "index", "login", "logout", "metrics",
"oauth", "privacy", "public", "register", "robots", "search", "settings", "signin", "signout",
"signup", "sitemap", "static", "status", "support", "terms", "www",
