import type { VNode } from "preact";
import { toDriver } from "../../targets/drivers.js";
import { GPUS } from "../../targets/gpus.js";
import { Card } from "../parts/card.js";
import { Field } from "../parts/field.js";
import type { Route } from "../state/route.js";
import { fieldsOfLines, typed, typedGpus } from "../state/typed.js";

const PRODUCTS = GPUS.flatMap(({ names }) => names).reverse();

export function DeviceFields({ route }: { readonly route: Route }): VNode {
  return (
    <section class="device" aria-label="Your device">
      <Field
        route={route}
        name="gpu"
        label="Your GPU"
        placeholder="as nvidia-smi prints it"
        error={typedGpus(route).error}
        suggestions={PRODUCTS}
        changeFor={(gpu) => ({ gpu, show: "" })}
        changeForWhole={fieldsOfLines}
      />
      <Field
        route={route}
        name="driver"
        label="Driver"
        placeholder="any"
        error={typed(route.driver, toDriver).error}
        changeForWhole={fieldsOfLines}
      />
    </section>
  );
}

/** In the place of an answer that needs a GPU. */
export function AskForGpu({ text }: { readonly text: string }): VNode {
  return (
    <Card title="Your GPU">
      <div class="card-body">
        <p>{text}</p>
        <p class="muted">Paste a line from this command there, and it fills both fields:</p>
        <pre class="command">
          nvidia-smi <span>--query-gpu=name,driver_version</span> <span>--format=csv,noheader</span>
        </pre>
      </div>
    </Card>
  );
}
