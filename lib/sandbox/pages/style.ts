export const STYLE = `
:root { color-scheme: light dark; --text: #1f2328; --muted: #59636e; --page: #fff; --shade: #f6f8fa; --line: #d1d9e0;
  --link: #0969da; --added: #dafbe1; --removed: #ffebe9; --marked: #fff8c5; --primary: #1f883d; }
@media (prefers-color-scheme: dark) {
  :root { --text: #f0f6fc; --muted: #9198a1; --page: #0d1117; --shade: #151b23; --line: #3d444d;
    --link: #4493f8; --added: #12261e; --removed: #301a1f; --marked: #2e2410; --primary: #238636; }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
body > header { padding: 12px 16px; background: var(--marked); border-bottom: 1px solid var(--line); }
main { max-width: 60rem; margin: 0 auto; padding: 8px 16px 48px; }
a { color: var(--link); }
h1 { font-size: 1.5rem; margin: 16px 0 8px; }
h2 { font-size: 1.15rem; margin: 28px 0 8px; }
h3 { font-size: 1rem; margin: 0; }
code, .code, textarea { font: 13px/1.55 ui-monospace, monospace; }
code { padding: 1px 4px; border-radius: 4px; background: var(--shade); }
.muted { color: var(--muted); }
.prose { white-space: pre-wrap; }
.markdown > * { margin: 0; }
.markdown > * + * { margin-top: 8px; }
.markdown > * + h4 { margin-top: 20px; }
.box { margin: 12px 0; padding: 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; list-style: none; }
.box > * { margin: 0; padding: 8px 12px; }
.box > * + * { border-top: 1px solid var(--line); }
.box > header, .box > h3 { background: var(--shade); }
.notice { padding: 8px 12px; border: 1px solid var(--line); border-radius: 6px; background: var(--shade); }
.notice[role="alert"] { background: var(--removed); }
.badge { padding: 1px 8px; border: 1px solid var(--line); border-radius: 12px; font-size: 12px; white-space: nowrap; }
.steps { padding-left: 24px; }
.steps > li { margin-bottom: 12px; }
.row { display: flex; flex-wrap: wrap; gap: 8px 12px; align-items: end; margin: 8px 0; }
.field { margin: 8px 0; max-width: 100%; }
.row > .field { margin: 0; }
label { display: block; font-weight: 600; }
input, select, textarea, button { max-width: 100%; padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px;
  background: var(--page); color: inherit; }
input, select, button { font: inherit; min-height: 38px; }
input[type="number"] { width: 7rem; }
textarea { width: 100%; }
button { background: var(--shade); font-weight: 600; cursor: pointer; }
button.primary { background: var(--primary); color: #fff; }
button:disabled { opacity: 0.55; cursor: not-allowed; }
button.account { display: block; width: 100%; max-width: 30rem; margin: 8px 0; text-align: left; }
button.account span { display: block; font-weight: 400; }
.box > .listing { padding: 0; }
.code { width: 100%; border-collapse: collapse; }
.code td { padding: 0 8px; vertical-align: top; white-space: pre-wrap; }
.code .number { width: 1%; color: var(--muted); text-align: right; white-space: nowrap; user-select: none; }
.code .number a { color: inherit; text-decoration: none; }
.added { background: var(--added); }
.removed { background: var(--removed); }
:target, .marked { background: var(--marked); scroll-margin-top: 96px; }
`;
