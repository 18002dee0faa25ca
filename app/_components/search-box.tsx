/** The field `q` and its button, for a form. */
export function SearchBox({ value, label, placeholder }: { value?: string; label: string; placeholder: string }) {
  return (
    <>
      <input
        key={value}
        type="search"
        name="q"
        defaultValue={value}
        aria-label={label}
        placeholder={placeholder}
        className="control grow"
      />
      <button type="submit" className="button">
        Search
      </button>
    </>
  );
}
