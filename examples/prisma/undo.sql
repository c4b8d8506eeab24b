SELECT shortcode.drop_space('links');
DROP TABLE "ShortLink";
