/** The id of the element that holds a written report's survey. */
export const SURVEY_ID = "survey";

const OPENING = `<script type="application/gzip" id="${SURVEY_ID}">`;

/** That element in the empty page. It is data, so the page's security policy needs no new hash. */
export const SURVEY_SLOT = `${OPENING}</script>`;

/** The page with a survey inside. Base64 cannot end the element, whatever the file's names are. */
export function pageWith(emptyPage: string, base64: string): string {
  const at = emptyPage.indexOf(SURVEY_SLOT) + OPENING.length;
  return emptyPage.slice(0, at) + base64 + emptyPage.slice(at);
}

/** What `pageWith` put in. */
export function surveyIn(page: string): string {
  const at = page.indexOf(`\n${OPENING}`) + 1 + OPENING.length;
  return page.slice(at, page.indexOf("<", at));
}
