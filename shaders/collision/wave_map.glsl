// The size of the map of wave heights, which the simulation fills from its own waves and drawing from a host's.
#ifndef COLLISION_WAVE_MAP
#define COLLISION_WAVE_MAP

/// Texels along the map's side.
const uint WAVE_TEXELS = 512;
// Waves die away over this many texels at the edge.
const float WAVE_FADE = 16.0;

#endif
