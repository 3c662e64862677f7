// The address is followed last, once everything that it may point at has been drawn.

if (byId("explorer-data")) startExplorer(JSON.parse(byId("explorer-data").textContent));
if (byId("search")) startSearch(byId("search"));
startAddress();
