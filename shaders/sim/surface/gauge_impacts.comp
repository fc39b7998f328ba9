#version 460
// Notes, in each impact that makes a splash or a crown, whether its drop met a dry surface, a film or deep water.
#define PLUVIA_NO_SNOW
#include "frame/work.glsl"
#include "include/wet.glsl"
#include "sim/precipitation/tally.glsl"

layout(local_size_x = WORK_GROUP) in;
layout(binding = 0) buffer Impacts { Impact impacts[]; };
layout(binding = 1) readonly buffer ListCountsBlock { ListCounts list_counts; };

// Water that is this many drops' diameters deep holds a crater, which closes in a jet.
const float DEEP = 2.0;

void main() {
    uint index = item_index();
    if (index >= min(list_counts.impacts, impacts.length()) || (impacts[index].offspring & (1 << SPLASHES | 1 << CROWNS)) == 0 || impacts[index].water != 0) return;
    PluviaWater water = pluvia_water(impacts[index].position, impacts[index].normal, 0.5, 1.0, 0.001);
    uint wetness = water.depth > DEEP * impacts[index].diameter ? ON_DEEP_WATER : water.film < 0.3 ? ON_DRY : ON_FILM;
    impacts[index].offspring |= wetness << WETNESS_BITS;
}
