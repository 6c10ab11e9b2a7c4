// A snapshot of Python's memory with the package imported, kept so that no later page imports it.
// It is made on the device, since it would double the download. Without it, Python is only slower.
export class Snapshot {
  // `edition` names the files that it was made from. It fits no others.
  constructor(cacheName, edition) {
    this.cacheName = cacheName;
    this.address = `${location.origin}/snapshot-${edition}`;
  }

  // Its bytes, or nothing if there is none. gzip's checksum refuses a damaged one.
  async read() {
    try {
      const found = await caches.match(this.address, { cacheName: this.cacheName });
      return found && (await unzipped(found.body));
    } catch {
      return undefined;
    }
  }

  // `take()` returns the bytes, and is called at once.
  async write(take) {
    try {
      const zipped = inSlices(take()).pipeThrough(new CompressionStream("gzip"));
      const blob = await new Response(zipped).blob();
      await this.drop(); // that of an earlier edition
      await (await caches.open(this.cacheName)).put(this.address, new Response(blob));
    } catch {
      // There is no room, or no cache.
    }
  }

  async drop() {
    await self.caches?.delete(this.cacheName);
  }
}

export const unzipped = async (stream) =>
  new Uint8Array(
    await new Response(stream.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer(),
  );

// A stream that lets the student's code run between one slice and the next.
function inSlices(bytes, size = 2 ** 20) {
  let start = 0;
  return new ReadableStream({
    async pull(controller) {
      await new Promise((resolve) => setTimeout(resolve));
      if (start >= bytes.length) return controller.close();
      controller.enqueue(bytes.subarray(start, (start += size)));
    },
  });
}
