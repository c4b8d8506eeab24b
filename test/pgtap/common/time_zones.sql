-- A timestamp or date is read and written in the space's time_zone, whoever the reader is.
BEGIN ISOLATION LEVEL READ COMMITTED;
\ir ../support/helpers.sql
\ir ../support/shapes.sql
\ir ../support/statuses.sql
SELECT plan(61);

CREATE FUNCTION zoned(columns text, zone text) RETURNS text
  RETURN table_with(columns) || define(jsonb_build_object('time_zone', zone));
-- It is about noon there, so the date does not change during the test.
SELECT 'Etc/GMT' || to_char(extract(hour FROM now()) - 12, 'FMS90') AS noon \gset
-- These are 25 hours apart, so one of them always has another date than any third zone.
CREATE VIEW readers (reader) AS VALUES ('Pacific/Kiritimati'), ('Pacific/Pago_Pago');

SELECT gives(zoned('expires_at timestamp, valid_from timestamp', zone) || in_zone(reader)
    || status_after(format($$%s = timezone(%L, now() + %L)$$, name, zone, shift)),
  status, format('%s in %s, %s, read in %s', name, zone, shift, reader))
FROM (VALUES ('UTC', 'America/Los_Angeles'), ('Asia/Kolkata', 'Pacific/Kiritimati')) AS zones (zone, reader),
     (VALUES ('expires_at', '-1 hour', 'expired'), ('expires_at', '1 hour', 'live'),
             ('valid_from', '-1 hour', 'live'), ('valid_from', '1 hour', 'not_started')
     ) AS cases (name, shift, status);

SELECT gives(zoned('expires_at date, valid_from date', :'noon') || in_zone(reader)
    || status_after(format($$%s = timezone(%L, now())::date + %s$$, name, :'noon', days)),
  status, format('%s is today + %s, read in %s', name, days, reader))
FROM readers, (VALUES ('expires_at', -1, 'expired'), ('expires_at', 0, 'live'),
                      ('valid_from', 0, 'live'), ('valid_from', 1, 'not_started')
              ) AS cases (name, days, status);
SELECT gives(zoned('expires_at date', :'noon') || take_path || in_zone(reader) || $$
    SELECT resolve_link(insert_link(url(2), expires_at => now() + '1 hour', space => 't'), 't')$$,
  url(2), format('%s path: an hour from now is live in a date column, in %s', path, reader))
FROM readers, paths;

-- Berlin's clocks go forward on 31 March 2030, and back on 27 October.
SELECT gives(zoned('expires_at ' || type, 'Europe/Berlin') || take_path || in_zone('Asia/Tokyo')
    || format($$SELECT insert_link(url(2), 'b', %1$L, 't'); SELECT insert_links(urls(2), %1$L, 't');
         SELECT string_agg(DISTINCT expires_at::text, ',') FROM t$$, moment),
  stored, format('%s path: %s is stored in a %s', path, moment, type))
FROM paths, (VALUES
  ('timestamp', '2030-03-31 00:59Z', '2030-03-31 01:59:00'),
  ('timestamp', '2030-03-31 01:00Z', '2030-03-31 03:00:00'),
  ('timestamp', '2030-10-27 00:59Z', '2030-10-27 02:59:00'),
  ('timestamp(0)', '2030-10-27 01:00:00.4Z', '2030-10-27 02:00:00'),
  ('timestamp', 'infinity', 'infinity'), ('date', '-infinity', '-infinity'),
  ('date', '2030-10-26 22:00Z', '2030-10-27'), ('date', '2030-10-27 22:59Z', '2030-10-27')
) AS cases (type, moment, stored) WHERE path <> 'trigger';
SELECT fails(zoned('expires_at timestamp', 'Asia/Tokyo')
    || $$SELECT insert_link(url(2), 'b', '294276-12-31 23:00Z', 't')$$, '22008', '',
  'a moment whose local time is out of range');

-- A zone whose clocks go back in 20 minutes, so that half an hour from now has an earlier local time.
SELECT format('STD0DST,%s,%s/%s:%s', (extract(doy FROM change) + 182) % 365,
              extract(doy FROM change) - 1, extract(hour FROM change) + 1, to_char(change, 'MI')) AS turning
FROM CAST(now() + '20 minutes' AS timestamptz) AS change \gset
SELECT gives(zoned('expires_at timestamp', :'turning') || format($$
    SELECT insert_link(url(2), 'b', now() + '30 minutes', 't');
    SELECT concat_ws(' ', expires_at < timezone(%L, now()), resolve_link(code, 't'))
    FROM t WHERE code = 'b'$$, :'turning'),
  't ' || url(2), 'a code does not expire early when the clocks go back');

SELECT gives(zoned(format('expires_at %1$s, valid_from %1$s', type), zone) || format($$
    INSERT INTO t VALUES ('b', url(1), %1$L, NULL), ('c', url(1), %2$L, NULL),
                         ('d', url(1), NULL, %1$L), ('e', url(1), NULL, %2$L);
    SELECT array_agg(status ORDER BY t.code) FROM t, shortcode.lookup(t.code, 't')$$, first, last),
  '{live,expired,live,live,not_started}', format('%s from %s to %s in %s', type, first, last, zone))
FROM readers AS zones (zone), (VALUES
  ('date', '-infinity', 'infinity'), ('date', '4714-11-24 BC', '5874897-12-31'),
  ('timestamp', '-infinity', 'infinity'), ('timestamp', '4714-11-24 BC', '294276-12-31 23:59:59'),
  ('timestamptz', '-infinity', 'infinity')
) AS cases (type, first, last);

SELECT gives(in_zone(zone) || table_with('expires_at ' || type) || define('{}') || in_zone('Asia/Dubai')
    || define('{"max_attempts": 9}') || $$SELECT setting('time_zone')$$,
  kept, format('a space with a %s takes the zone %s from its first session', type, zone))
FROM (VALUES ('timestamp', 'Etc/UTC', 'UTC'), ('date', 'Asia/Tokyo', 'Asia/Tokyo'),
             ('timestamptz', 'Asia/Tokyo', 'Asia/Tokyo')) AS cases (type, zone, kept);
SELECT fails(in_zone(zone) || table_with(name || ' timestamp') || define('{}'), '22023',
  '"time_zone": "UTC"', format('the zone of %s is not known in %s', name, zone))
FROM (VALUES ('expires_at', 'America/Los_Angeles'), ('valid_from', 'Europe/London')) AS cases (name, zone);
SELECT fails(zoned('n int', zone), '22023', 'not the name of a time zone', 'time_zone ' || zone)
FROM unnest(ARRAY['+02', 'UTC+2', 'Mars/Olympus', '', repeat('x', 300)]) AS zone;

SELECT gives(table_with('expires_at timestamp') || define('{"time_zone": "UTC"}') || in_zone('UTC+2')
    || status_after($$expires_at = timezone(interval '0', now() - interval '1 hour')$$), 'expired',
  'a session whose zone is called UTC+2 does not change what UTC is');

SELECT * FROM finish();
ROLLBACK;
