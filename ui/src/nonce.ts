/** Lets a library add a `<style>` under the content security policy, as in `EditorView.cspNonce.of(styleNonce)`. */
export const styleNonce = document.getElementById("boot")?.nonce ?? "";
