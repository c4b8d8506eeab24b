CREATE EXTENSION IF NOT EXISTS shortcode;
SELECT shortcode.define_space('links',
  '{"target": "short_links", "ignore_case": true, "time_zone": "UTC"}');
