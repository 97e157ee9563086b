// What the runtime tells about its classes, protocols and methods.
#pragma once
#include "../control/defects.h"
#include "class.h"

// Whether a defect's text is part of a method's name, which reads "class -[MTLBuffer length]".
bool method_has_defect(const Method *method, Defect defect);
