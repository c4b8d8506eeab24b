SELECT shortcode.drop_space('links');
