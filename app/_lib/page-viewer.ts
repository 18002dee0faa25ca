/** The GitHub id of the person for whom the page was loaded, or "none". The page's scripts send it with every request. */
export const PAGE_VIEWER_HEADER = "x-ibid-viewer";
