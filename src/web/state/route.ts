import { useLayoutEffect, useState } from "preact/hooks";

const KEYS = [
  // The index of the package of a folder.
  "package",
  "view",
  "gpu",
  "driver",
  // A GPU that is looked at in the place of the user's own.
  "show",
  "search",
  "only",
  "sort",
  "selected",
  // The way down the treemap.
  "within",
  // The rules whose diagnostics the user has opened or closed.
  "toggled",
  "kernel",
  "block",
  "grid",
  "cluster",
  "shared",
  "registers",
  "args",
] as const;

export type RouteKey = (typeof KEYS)[number];

/** All that the user has selected or typed. It is kept in the URL's fragment. Unset is "". */
export type Route = Readonly<Record<RouteKey, string>>;

export type RouteChange = Partial<Route>;

const VISITED = "visited";

const NO_LAUNCH = { block: "", grid: "", cluster: "", shared: "", registers: "", args: "" };

export const VIEWS = ["", "kernels", "size", "diagnostics"] as const;

export function toView(view: (typeof VIEWS)[number]): RouteChange {
  return { view, kernel: "", ...NO_LAUNCH };
}

export function toKernel(key: string): RouteChange {
  return { ...toView("kernels"), kernel: key, selected: key };
}

/** Nothing but the user's device carries over to another package or file. */
export function toPackage(index: number | undefined): RouteChange {
  const { gpu, driver } = currentRoute();
  return { ...routeOf(""), gpu, driver, package: String(index ?? "") };
}

/** The current route, with the change. A link to it adds a step for Back. */
export function hrefTo(change: RouteChange): string {
  const route = { ...currentRoute(), ...change };
  return `#${new URLSearchParams(KEYS.flatMap((key) => (route[key] ? [[key, route[key]]] : [])))}`;
}

/** Changes the route without a step for Back, as typing should. */
export function amendRoute(change: RouteChange): void {
  history.replaceState(null, "", hrefTo(change));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** For a new file. */
export function resetRoute(change: RouteChange): void {
  amendRoute({ ...toPackage(undefined), ...change });
}

export function useRoute(): Route {
  const [route, setRoute] = useState(currentRoute);
  useLayoutEffect(() => {
    let last = currentRoute();
    const update = (): void => {
      // Back and Forward lead to steps that are marked. They change the view, and not the user's device.
      const { gpu, driver } = history.state === VISITED ? last : currentRoute();
      history.replaceState(
        VISITED,
        "",
        hrefTo({ gpu, driver, ...(gpu !== currentRoute().gpu && { show: "" }) }),
      );
      setRoute((last = currentRoute()));
    };
    update();
    addEventListener("hashchange", update);
    return () => removeEventListener("hashchange", update);
  }, []);
  return route;
}

function currentRoute(): Route {
  return routeOf(location.hash.slice(1));
}

function routeOf(fragment: string): Route {
  const params = new URLSearchParams(fragment);
  return Object.fromEntries(KEYS.map((key) => [key, params.get(key) ?? ""])) as Route;
}
