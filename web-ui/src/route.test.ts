import { expect, test } from "vitest";
import { pagePath } from "./paging";
import { filtered, findingId, href, parseRoute } from "./route";

test.each(["sidecar~10.0.0.1~a.b~c", "outbound|80||a b", "a/b?c=d#e&f", "100%", "a+b", "<b>é"])(
  "the name %s survives a link",
  (name) => {
    const route = parseRoute(href(["proxies", name], { q: name }));
    expect(route.path).toEqual(["proxies", name]);
    expect(route.query.get("q")).toBe(name);
  },
);

test("a mangled link is read as it stands", () => {
  expect(parseRoute("#/proxies/50%zz").path).toEqual(["proxies", "50%zz"]);
  expect(parseRoute("").path).toEqual([]);
});

test("changing a filter keeps the others and returns to the first page", () => {
  const route = parseRoute("#/proxies?sync=acked&q=edge&after=a&after=b");
  expect(filtered(route, { verdict: "failing", q: "" })).toBe(
    "#/proxies?sync=acked&verdict=failing",
  );
});

test("the API gets the last cursor, and no parameter that it would refuse", () => {
  const route = parseRoute("#/proxies?sync=acked&q=&utm_source=chat&after=a&after=b");
  expect(pagePath("proxies", route, ["sync", "q"])).toBe("proxies?limit=50&sync=acked&cursor=b");
});

test("a problem with the proxy as subject links to that proxy's finding", () => {
  const subject = (name: string) => ({ code: "partly-applied", resource: { type: "proxy", name } });
  expect(findingId(subject(""))).toBe(findingId(subject("edge-1")));
});
