"""The browser front end: the same client, run by Pyodide in a worker. See docs/browser.md."""
