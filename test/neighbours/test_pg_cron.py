"""pg_cron's jobs run in background workers, which have no client and load the library anew."""

from traffic import define_space

from support import value, wait_until

JOBS = {
    "single": "SELECT insert_link('https://example.com/single')",
    "bulk": "SELECT insert_links(array_fill('https://example.com/bulk'::text, '{20}'))",
    "guard": "INSERT INTO guarded (url) VALUES ('https://example.com/guard')",
    "refill": "SELECT shortcode.refill('pooled', 50)",
    "refused": "SELECT insert_link('https://example.com/', 'admin')",
}
ENDED = """SELECT jobname, status FROM cron.job JOIN cron.job_run_details USING (jobid)
           WHERE status IN ('succeeded', 'failed')"""


def test_jobs_make_links_and_refill_a_pool(make_cluster):
    cluster = make_cluster(start=False)
    cluster.settings |= {
        "shared_preload_libraries": "pg_cron",
        "cron.use_background_workers": "on",
        "cron.host": cluster.host,
        "max_worker_processes": 16,
    }
    with cluster.start().connect() as connection:
        connection.execute("CREATE EXTENSION shortcode; CREATE EXTENSION pg_cron")
        define_space(connection, "pooled", strategy="pool")
        define_space(connection, "guarded", guard=True)
        # Any other schedule would have the test wait for the next full minute.
        for name, command in JOBS.items():
            connection.execute("SELECT cron.schedule(%s, '@reboot', %s)", [name, command])

    with cluster.restart().connect() as connection:
        wait_until(lambda: connection.execute(ENDED).rowcount == len(JOBS), "the jobs to end")
        expected = {name: "failed" if name == "refused" else "succeeded" for name in JOBS}
        assert dict(connection.execute(ENDED)) == expected, cluster.log()

        resolving = "SELECT count(*) FROM {} WHERE resolve_link(code, %s) = url".format
        assert value(connection, resolving("shortcode.links"), ["links"]) == 21
        assert value(connection, resolving("guarded"), ["guarded"]) == 1
        pooled = "SELECT codes_in_pool FROM shortcode.status WHERE name = 'pooled'"
        assert value(connection, pooled) == 50
