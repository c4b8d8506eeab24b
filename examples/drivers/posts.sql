CREATE TABLE posts (
  code shortcode PRIMARY KEY,
  title text NOT NULL CHECK (title <> '')
);
