import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { get } from "node:http";
import { createServer } from "node:net";
import { describe, it } from "node:test";
import { startPlayground, usePlayground } from "./support.js";

const url = "https://example.com/";

describe("redirects", () => {
  const app = usePlayground();

  const locations = {
    "https://example.com/Doc?a=1&b=+#Top": "https://example.com/Doc?a=1&b=+#Top",
    "https://example.com/日本": "https://example.com/%E6%97%A5%E6%9C%AC",
    "https://example.com/café": "https://example.com/caf%C3%A9",
    "https://example.com/Straße?q=é#日本":
      "https://example.com/Stra%C3%9Fe?q=%C3%A9#%E6%97%A5%E6%9C%AC",
    "https://example.com/a%2Fb%20é?q=%2520%26": "https://example.com/a%2Fb%20%C3%A9?q=%2520%26",
    "https://example.com/100%?q=%zz": "https://example.com/100%?q=%zz",
    "https://bücher.example/a b": "https://xn--bcher-kva.example/a%20b",
    "https://xn--a.example/é%20b": "https://xn--a.example/%C3%A9%20b",
  };
  for (const [stored, location] of Object.entries(locations)) {
    it(`keep the meaning of ${stored}`, async () => {
      const { code } = await app.post("/api/links", { url: stored });
      for (const path of [`/${code}`, `/${code.toUpperCase()}`, `/${code}).`, `/${code}/`]) {
        const response = await app.visit(path);
        assert.equal(response.status, 302);
        assert.equal(response.headers.get("location"), location);
      }
    });
  }

  it("are 404 for an unknown code and for junk", async () => {
    const unknown = ["/zzzzzz", "/favicon.ico", "/%C3%A9", "/a%00", "/a/b", "/api"];
    const undecodable = ["/100%", "/%E0%A4", "/a/%", "/assets/%", "/api/%"];
    for (const path of [...unknown, ...undecodable]) {
      const response = await app.visit(path);
      assert.equal(response.status, 404, path);
      assert.match(await response.text(), /<h1>No such link/, path);
    }
  });

  it("are 410 once the link has expired, and its alias stays taken", async () => {
    const { code } = await app.post("/api/links", { url, lifetime: "1 hour" });
    assert.equal((await app.visit(`/${code}`)).status, 302);
    await app.database.query(
      "UPDATE shortcode.links SET expires_at = expires_at - interval '1 hour' WHERE code = $1",
      [code],
    );
    for (const path of [`/${code}`, `/${code.toUpperCase()}).`]) {
      const response = await app.visit(path);
      assert.equal(response.status, 410);
      assert.equal(response.headers.get("cache-control"), "no-store");
      assert.match(await response.text(), /<h1>This link has expired/);
    }
    const { problems } = await app.post("/api/links", { url, alias: code.toUpperCase() });
    assert.equal(problems[0].field, "alias");
    assert.match(problems[0].message, /belongs to an expired link\. It stays taken/);
  });

  it("keep their status and their whole page under a range or a condition", async () => {
    await app.database.query(`
      SELECT insert_link('${url}', 'old', now()), insert_link('${url}', 'deleted');
      DELETE FROM shortcode.links WHERE code = 'deleted'`);
    for (const [path, status, title] of [
      ["/zzzzzz", 404, "No such link"],
      ["/assets/absent.css", 404, "No such link"],
      ["/old", 410, "This link has expired"],
      ["/deleted", 410, "This link was withdrawn"],
    ]) {
      for (const headers of [
        { Range: "bytes=0-9" },
        { Range: "bytes=99999-" },
        { "If-Match": '"other"' },
        { "If-None-Match": "*" },
        { "If-Unmodified-Since": new Date(0).toUTCString() },
      ]) {
        const response = await app.visit(path, headers);
        assert.equal(response.status, status, `${path} ${JSON.stringify(headers)}`);
        assert.match(await response.text(), new RegExp(`<h1>${title}`));
      }
    }
    const { problems } = await app.post("/api/links", { url, alias: "deleted" });
    assert.match(problems[0].message, /belongs to a withdrawn link/);
  });

  it("cannot be made to lead back to the playground, under any of its names", async () => {
    const { port } = new URL(app.origin);
    for (const host of ["127.0.0.1", "LOCALHOST", "a.localhost.", "127.1", "0.0.0.0"]) {
      for (const path of ["loop", "%4Coop).", "another"]) {
        const fields = { url: `http://${host}:${port}/${path}`, alias: "loop" };
        const { status, problems } = await app.post("/api/links", fields);
        assert.deepEqual([status, problems?.[0].field], [422, "url"], fields.url);
        assert.match(problems[0].message, /cannot point back/);
      }
    }
    for (const elsewhere of ["http://localhost/loop", `http://example.com:${port}/loop`]) {
      assert.equal((await app.post("/api/links", { url: elsewhere })).status, 201, elsewhere);
    }
  });

  it("stop at a stored link that leads back to the name which the visitor used", async () => {
    await app.post("/api/links", { url: "https://short.example/ring", alias: "ring" });
    assert.equal((await app.visit("/ring")).status, 302);
    const request = get(`${app.origin}/ring`, { headers: { Host: "short.example" } });
    const [response] = await once(request, "response");
    assert.equal(response.resume().statusCode, 508);
  });
});

describe("the API", () => {
  const app = usePlayground();

  it("reserves each of its own routes, and the usual words", async () => {
    for (const alias of ["api", "Assets", "SCRIPTS", "login"]) {
      const [{ field, message }] = (await app.post("/api/links", { url, alias })).problems;
      assert.equal(field, "alias");
      assert.match(message, /is a reserved word/);
    }
  });

  it("makes one link of a request that is repeated, even while the first is running", async () => {
    for (const alias of ["", "once"]) {
      const fields = { url: `${url}repeated/${alias}`, alias, lifetime: "1 day", saveId: "a" };
      const answers = await Promise.all([1, 2, 3].map(() => app.post("/api/links", fields)));
      const { rows } = await app.database.query("SELECT code FROM shortcode.links WHERE url = $1", [
        fields.url,
      ]);
      for (const { code } of answers) assert.deepEqual([{ code }], rows);
    }
    const { problems } = await app.post("/api/links", { url, alias: "once", saveId: "a" });
    assert.match(problems[0].message, /is taken/);
  });

  const plan = { linksAMonth: "1000", years: "1", length: "6", alphabet: "base62" };
  const faults = [
    [
      "/api/links",
      {},
      "url",
      ["", "javascript:x", `${url}\r\nA: b`, `${url}\0`, [url], url + "x".repeat(70000)],
    ],
    ["/api/links", { url }, "alias", ["a/b", "x".repeat(256), "\0"]],
    ["/api/links", { url }, "lifetime", ["soon", "999999 years", "9999999999999 days"]],
    ["/api/run", {}, "strategy", ["", "constructor"]],
    ["/api/plan", plan, "linksAMonth", ["", "0", "-1", "many", "1,5", "1e13"]],
    ["/api/plan", plan, "years", ["0", "Infinity"]],
    ["/api/plan", plan, "length", ["0", "6.5", "33"]],
    ["/api/plan", plan, "alphabet", ["base63", "symbols:aa"]],
  ];
  for (const [path, others, field, values] of faults) {
    it(`names the field for a bad ${field}`, async () => {
      for (const value of values) {
        const { status, problems } = await app.post(path, { ...others, [field]: value });
        assert.deepEqual(
          [status, ...problems.map((problem) => problem.field)],
          [422, field],
          String(value),
        );
        assert.match(problems[0].message, /^[A-Z].*\.$/s);
      }
    });
  }

  it("draws for the hash grid what an empty hash space issues", async () => {
    await app.database.query(`SELECT shortcode.define_space('hashed', '{"strategy": "hash",
      "alphabet": "base62", "min_length": 2, "max_length": 2, "reserved": [], "blocked": [],
      "history": "none"}')`);
    const { draws } = await app.post("/api/run", { strategy: "hash" });
    for (const { source, code } of draws.slice(0, 200)) {
      const issued = await app.database.query("SELECT insert_link($1, space => 'hashed')", [
        source,
      ]);
      assert.equal(code, issued.rows[0].insert_link);
      await app.database.query("DELETE FROM hashed");
    }
  });

  for (const strategy of ["random", "hash"]) {
    it(`draws a new ${strategy} run each time, with about the expected collisions`, async () => {
      const { draws, expectedCollisions } = await app.post("/api/run", { strategy });
      const collisions = draws.length - new Set(draws.map(({ cell }) => cell)).size;
      assert.equal(Math.round(expectedCollisions[draws.length]), 1414);
      // The standard deviation is 19.
      assert.ok(Math.abs(collisions - 1414) < 150, `${collisions} collisions`);
      const again = await app.post("/api/run", { strategy });
      assert.notEqual(
        again.draws.map(({ code }) => code).join(),
        draws.map(({ code }) => code).join(),
      );
    });
  }
});

describe("the process", () => {
  const running = usePlayground();

  it("says in one sentence why it cannot start", () => {
    const { port } = new URL(running.origin);
    for (const [env, sentence] of [
      [{ PORT: port }, `Port ${port} is in use: set PORT to another, or leave it unset.`],
      [{ PORT: "http" }, 'PORT must be a number up to 65535, not "http".'],
      [
        { PGDATABASE: "absent" },
        'The database cannot be set up: database "absent" does not exist.',
      ],
    ]) {
      const { status, stderr } = spawnSync(process.execPath, ["dist/server/main.js"], {
        env: { ...process.env, PORT: "0", PGDATABASE: running.database.database, ...env },
        encoding: "utf8",
        timeout: 20_000,
      });
      assert.deepEqual([status, stderr], [1, `${sentence}\n`]);
    }
  });

  it("listens on PORT, and ends cleanly on Ctrl-C with a connection open", async () => {
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    const { port } = probe.address();
    await new Promise((closed) => probe.close(closed));

    const app = await startPlayground({ PORT: String(port) });
    const page = await app.visit("/").finally(app.stop);
    assert.equal(app.origin, `http://127.0.0.1:${port}`);
    assert.equal(page.status, 200);
    assert.deepEqual(await app.exited, [0, null]);
  });
});
