// Learning curves, with the phases side by side under their names.
#pragma once

#include "report/figure.hpp"
#include "report/learning_curves.hpp"

namespace relata {

Figure learning_figure(const LearningCurves& curves);

}  // namespace relata
