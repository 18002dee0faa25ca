/** The GitHub id of the person for whom the page was loaded, or "none". Every request of a page's scripts has it. */
export const PAGE_VIEWER_HEADER = "x-ibid-viewer";
