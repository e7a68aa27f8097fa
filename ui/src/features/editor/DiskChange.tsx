import type { Document } from "../../bindings";
import { Button, Diff, Notice } from "../../kit";
import type { Buffer } from "./useBuffer";

/** What another program did to the file during an edit. Whichever side is not chosen goes to history. */
export function DiskChange({ disk, buffer }: { disk: Document; buffer: Buffer }) {
  const keepMine = (
    <Button small onClick={buffer.keepMine}>
      Keep mine
    </Button>
  );
  if (disk.digest === undefined) {
    return (
      <Notice tone="warning" title="The file is no longer on disk" actions={keepMine}>
        <p>Keep your text, then save it to put the file back.</p>
      </Notice>
    );
  }
  return (
    <>
      <Notice tone="warning" title="The file changed on disk">
        <div className="stack">
          <p>The change is shown below. A side that you do not keep goes to history.</p>
          <div className="row wrap">
            <Button small variant="primary" onClick={buffer.merge}>
              Merge both
            </Button>
            {keepMine}
            <Button small onClick={buffer.discard}>
              Use the disk’s
            </Button>
          </div>
        </div>
      </Notice>
      <Diff before={buffer.base.text} after={disk.text} />
    </>
  );
}
