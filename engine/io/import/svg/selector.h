// Finds the elements that a CSS selector names.
#ifndef ZEROSET_IO_IMPORT_SVG_SELECTOR_H
#define ZEROSET_IO_IMPORT_SVG_SELECTOR_H

#include "engine/io/import/svg/document.h"

// Sets or clears `selected` for each element. `scratch` is as long. False if the selector has a
// mistake, or a part that is not followed.
bool zs_svg_select(const zs_svg_document *document, zs_svg_span selector, bool *selected,
                   bool *scratch, uint32_t *specificity);

#endif
