// Writes pages with the command, and uses them in headless Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium, type Page } from "playwright-core";

const { X3FLOW, SCENES, CHROMIUM } = process.env;
assert(X3FLOW && SCENES && CHROMIUM, "ctest sets these");
const folder = mkdtempSync(join(tmpdir(), "x3flow-"));
const browser = await chromium.launch({ executablePath: CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

const x3flow = (...words: string[]) => spawnSync(X3FLOW, words, { cwd: folder, encoding: "utf8" });
const write = (name: string, text: string) => writeFileSync(join(folder, name), text);
const door = join(SCENES, "door.x3dv");

function report(...words: string[]): string {
  const { status, stderr } = x3flow("report", ...words, "-o", "page.html");
  assert.equal(status, 0, stderr);
  return "page.html";
}

/** Fails on any error in the console, and any request for another file. */
async function visit(file: string, use: (page: Page) => Promise<void>): Promise<void> {
  const page = await browser.newPage({ viewport: { width: 1300, height: 900 }, offline: true });
  const address = pathToFileURL(join(folder, file)).href;
  const faults: string[] = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(String(error)));
  page.on("request", (request) => request.url() !== address && faults.push(request.url()));
  try {
    await page.goto(address);
    await page.waitForSelector("#motion canvas[data-frame], #motion .hint");
    await use(page);
  } finally {
    await page.close();
    assert.deepEqual(faults, []);
  }
}

const laneOf = (page: Page, field: string) =>
  page.locator(".lane", { has: page.getByText(field, { exact: true }) });

async function scrubTo(page: Page, frame: number): Promise<void> {
  await page.fill("#scrubber", String(frame));
  await page.waitForSelector(`#motion canvas[data-frame="${frame}"]`);
}

test("one cursor drives the timeline, the graph and the 3D view", () =>
  visit(report(door, "--events", join(SCENES, "door.events"), "--until", "6"), async (page) => {
    assert.equal(await page.locator(".wire").count(), 4);
    await scrubTo(page, 10);
    assert.equal(await page.locator(".wire.lit").count(), 0);
    const shut = await page.locator("#motion").screenshot();
    await scrubTo(page, 90);
    // One tau after the click, the door has gone 63.2% of its two metres.
    assert.match(await laneOf(page, "Door.translation").innerText(), /1\.264 0 0/);
    assert.equal(await page.locator(".wire.lit").count(), 3);
    assert.notDeepEqual(await page.locator("#motion").screenshot(), shut);

    await page.keyboard.press("ArrowRight");
    assert.match(await page.innerText("#time"), /frame 91$/);
    await scrubTo(page, 350);
    await page.click("#play");
    await page.getByText("6.000 s · frame 360").waitFor();

    // The middle of the lane is at 3 s.
    await laneOf(page, "Door.translation").locator(".plot").click();
    assert.match(await page.innerText("#causes h3"), /Door\.translation at (2\.98|3\.0)/);
    assert.match(await page.locator("#causes li").last().innerText(), /0\.500 s\s+Open\.touchTime sensed/);
    assert.equal(await page.locator(".halo").count(), 4);

    // Zoomed in on the first half, it is at 1.5 s.
    const ruler = await page.locator("#ruler .u-over").boundingBox();
    assert(ruler);
    await page.mouse.move(ruler.x, ruler.y - 5);
    await page.mouse.down();
    await page.mouse.move(ruler.x + ruler.width / 2, ruler.y - 5);
    await page.mouse.up();
    await laneOf(page, "Door.translation").locator(".plot").click();
    assert.match(await page.innerText("#time"), /frame (89|90|91)$/);

    await page.fill("#filter", "goal.*changed door");
    assert.deepEqual(await page.locator(".lane .name").allTextContents(), [
      "Goal.value_changed",
      "Door.translation",
    ]);
    assert.match((await page.textContent("#licences")) ?? "", /three [\d.]+\s+The MIT License/);
  }));

test("a scene's names and strings stay text, and its faults are listed", () => {
  const name = "</script><img src=x onerror=alert(1)>";
  const quoted = name.replaceAll("<", "&lt;");
  write(
    "names.x3d",
    `<X3D version="4.0"><Scene><TextureProperties DEF="A"/><TextureProperties DEF="${quoted}"/>
      <TouchSensor DEF="From" description="${quoted}"/><TouchSensor DEF="${quoted}2"/>
      <ROUTE fromNode="From" fromField="description" toNode="${quoted}2" toField="description"/>
      <ROUTE fromNode="From" fromField="isOver" toNode="${quoted}" toField="${quoted}"/></Scene></X3D>`,
  );
  return visit(report("names.x3d"), async (page) => {
    assert((await laneOf(page, "From.description").innerText()).includes(name));
    await laneOf(page, `${name}2.description`).locator(".label").click();
    assert((await page.innerText("#causes")).includes(name));
    assert((await page.locator(".finding", { hasText: "broken-route" }).innerText()).includes(name));
    assert.equal(await page.locator(".wire.broken").count(), 1);
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("a chain names each IS, and is one line through the graph", () => {
  write(
    "toy.x3dv",
    `#X3D V4.0 utf8
      PROTO Toy [ inputOnly SFTime wind ] { DEF Clock TimeSensor { startTime IS wind } }
      DEF Button TouchSensor { } DEF Car Toy { } ROUTE Button.touchTime TO Car.wind`,
  );
  write("toy.events", "1 click Button");
  return visit(report("toy.x3dv", "--events", "toy.events"), async (page) => {
    await laneOf(page, "Car/Clock.startTime").locator(".label").click();
    assert.match(
      await page.innerText("#causes"),
      /← Car\.wind, by IS toy\.x3dv:2.*Car\.wind ← Button\.touchTime = 1/s,
    );
    assert.equal(await page.locator(".halo").count(), 2);
  });
});

test("a large graph stacks like nodes, and unfolds the chain of an event", () => {
  const movers = Array.from(
    { length: 500 },
    (
      _,
      i,
    ) => `DEF P${i} PositionInterpolator { key [ 0 1 ] keyValue [ 0 0 0, ${i} 1 0 ] } DEF T${i} Transform { }
      ROUTE Clock.fraction_changed TO P${i}.set_fraction ROUTE P${i}.value_changed TO T${i}.translation`,
  );
  write("many.x3dv", `#X3D V4.0 utf8\nDEF Clock TimeSensor { loop TRUE }\n${movers.join("\n")}`);
  return visit(report("many.x3dv", "--until", "1"), async (page) => {
    const titles = () => page.locator(".box .title").allTextContents();
    assert.deepEqual(await titles(), ["Clock", "P0 +499", "T0 +499"]);
    assert((await page.locator(".lane").count()) < 30);
    await page.locator(".box", { hasText: "Transform" }).click();
    await laneOf(page, "T2.translation").locator(".label").click();
    assert.deepEqual((await titles()).sort(), ["Clock", "P0 +498", "P2", "T0 +498", "T2"]);
  });
});

test("a failing test's page opens at the first divergence, and goes once the test passes", async () => {
  const scene = readFileSync(door, "utf8");
  for (const name of ["door.x3test", "door.trace"]) write(name, readFileSync(join(SCENES, name), "utf8"));
  write("door.x3dv", scene.replace("tau 1", "tau 2"));
  assert.equal(x3flow("test", "door.x3test", "--report", "pages").status, 1);
  await visit("pages/door.x3test.html", async (page) => {
    assert.match(await page.innerText("#time"), /^0\.60 s/);
    // 2 (1 - exp(-0.1 / tau))
    assert.match(await page.innerText("#comparison-key"), /actual 0\.09754.*in the trace 0\.19032/s);
    assert.equal(await page.locator("#comparison-plot canvas").count(), 1);
  });
  write("door.x3dv", scene);
  assert.equal(x3flow("test", "door.x3test", "--report", "pages").status, 0);
  assert(!existsSync(join(folder, "pages/door.x3test.html")));
});

test("test --report neither removes nor replaces a file that is no report", () => {
  write("index.html", "mine");
  assert.equal(x3flow("test", "index", "--report", ".").status, 2);
  assert.equal(readFileSync(join(folder, "index.html"), "utf8"), "mine");

  write("index", `scene "${door}"\nuntil 1\n1 expect Door.translation 9 9 9`);
  const { status, stdout, stderr } = x3flow("test", "index", "--report", ".");
  assert.equal(status, 2);
  assert.match(stderr, /index\.html, which is no report/);
  assert.match(stdout, /0 passed, 1 failed\n/);
  assert.equal(readFileSync(join(folder, "index.html"), "utf8"), "mine");
});

test("an error leaves the old page, and an unwritable path is one", () => {
  write("old.html", "old");
  const files = readdirSync(folder);
  assert.equal(x3flow("report", door, "--watch", "Nothing.*", "-o", "old.html").status, 2);
  assert.equal(readFileSync(join(folder, "old.html"), "utf8"), "old");
  assert.match(x3flow("report", door, "-o", "none/page.html").stderr, /cannot write none\/page\.html/);
  assert.equal(x3flow("test", join(SCENES, "door.x3test"), "--report", "old.html").status, 2);
  assert.deepEqual(readdirSync(folder), files);
});
