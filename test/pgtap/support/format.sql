-- A format for the space t, and a test of its codes.

CREATE FUNCTION coupons() RETURNS jsonb
  RETURN '{"alphabet": "crockford", "format": "SUMMER-####-###?"}'::jsonb;
CREATE FUNCTION is_coupon(code text) RETURNS boolean
  RETURN code ~ '^SUMMER-[0-9A-Z]{4}-[0-9A-Z]{4}$' AND shortcode.parse_code(code, 't') = code;
