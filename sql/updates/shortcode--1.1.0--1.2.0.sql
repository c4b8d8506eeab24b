\echo Use "ALTER EXTENSION shortcode UPDATE" to load this file. \quit
