CREATE TABLE "ShortLink" (
    "id" SERIAL NOT NULL,
    "code" VARCHAR(255) NOT NULL DEFAULT '',
    "url" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3),

    CONSTRAINT "ShortLink_pkey" PRIMARY KEY ("id")
);

CREATE EXTENSION IF NOT EXISTS shortcode;
CREATE UNIQUE INDEX short_links_code ON "ShortLink" (lower(code COLLATE "C"));
-- The target is read as SQL, so a name with capitals needs double quotes.
SELECT shortcode.define_space('links',
  '{"target": "\"ShortLink\"", "ignore_case": true, "time_zone": "UTC"}');
