"""The sandbox for every system: Pyodide, which is Python in WebAssembly, run by Deno."""
