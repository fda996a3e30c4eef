/**
 * The URIs under which decisions' pages open.
 *
 * The server names a page by a file in its cache. A scheme of our own keeps that folder's path out
 * of the breadcrumbs and the tab.
 */

import { posix } from "node:path";
import { Uri } from "vscode";

export const PAGE_SCHEME = "mnema";

export function fromServer(address: string): Uri {
  const uri = Uri.parse(address);
  if (!uri.path.endsWith(".mnema.md")) return uri;
  return Uri.from({ scheme: PAGE_SCHEME, path: `/${posix.basename(uri.path)}`, query: address });
}

export function toServer(uri: Uri): string {
  return uri.scheme === PAGE_SCHEME ? uri.query : uri.toString();
}
