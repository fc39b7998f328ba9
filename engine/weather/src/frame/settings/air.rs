//! The settings of the sky, the clouds, the fog and the water.

use glam::{Vec3, vec3};

use super::declare::groups;

groups! {
    /// One control for all of the weather.
    weather: WeatherSettings {
        /// Blends from fair weather at 0, through the presets, to a storm at 1. It overrides `rain.intensity` and the
        /// numbers of drops, splashes and mist, and makes cloud, haze and lightning follow the rain. Negative turns it
        /// off.
        severity: f32 = -1.0, -1 to 1 "";
        /// The air's temperature. Rain turns to sleet below 2 °C, and to snow at 0 °C, below which puddles freeze.
        temperature: f32 = 15.0, -60 to 50 "°C";
        /// The share of what falls that is hail.
        hail: f32 = 0.0, 0 to 1 "";
    }

    /// The atmosphere of a spherical planet, whose centre lies straight beneath each camera.
    sky: SkySettings {
        /// Draws the sky, and derives the ambient light from it. The host's sun is then the light above the atmosphere.
        enabled: bool = true;
        /// The solar time from which `World::sun_direction` places the sun.
        time_of_day: f32 = 15.0, 0 to 24 "hours";
        /// The day of the year from which `World::sun_direction` places the sun.
        day: f32 = 80.0, 1 to 366 "";
        /// The latitude from which `World::sun_direction` places the sun.
        latitude: f32 = 45.0, -90 to 90 "degrees";
        /// How far north is turned from −Z towards +X, for `World::sun_direction`.
        north: f32 = 0.0, -360 to 360 "degrees";
        /// The world height of the planet's surface. The scene may go below it.
        ground_level: f32 = 0.0, -100_000 to 100_000 "m";
        /// The albedo of the planet's surface.
        ground_colour: Vec3 = vec3(0.12, 0.13, 0.11), 0 to 1 "";
        /// The planet's radius.
        planet_radius: f32 = 6360.0, 100 to 100_000 "km";
        /// The altitude of the top of the atmosphere.
        height: f32 = 100.0, 10 to 1000 "km";
        /// The Rayleigh scattering coefficient of the air's gases, at ground level.
        gas: Vec3 = vec3(5.8, 13.5, 33.1), 0 to 1000 "per 1,000 km";
        /// The scale height of the gases: the rise over which they thin by a factor of e.
        gas_height: f32 = 8.0, 0.5 to 200 "km";
        /// The Mie scattering coefficient of haze (dust and moisture), at ground level.
        haze: f32 = 8.0, 0 to 2000 "per 1,000 km";
        /// The scale height of haze: the rise over which it thins by a factor of e.
        haze_height: f32 = 1.2, 0.2 to 200 "km";
        /// The anisotropy of haze's scattering. Higher values keep its glow closer to the sun.
        haze_forwardness: f32 = 0.8, 0 to 0.95 "";
        /// The absorption coefficient of the ozone layer, at its peak 25 km up.
        ozone: Vec3 = vec3(1.4, 1.8, 0.06), 0 to 100 "per 1,000 km";
        /// The angular diameter of the sun's disc. Zero hides the disc.
        sun_size: f32 = 0.53, 0 to 20 "degrees";
        /// The radiance of the night sky. The default is about that under a full moon.
        night: Vec3 = vec3(0.05, 0.07, 0.12), 0 to 100_000 "millionths of the sun's irradiance";
        /// The brightness of the stars, relative to the night sky.
        stars: f32 = 1.0, 0 to 100 "";
    }

    /// A layer of volumetric cloud.
    clouds: CloudSettings {
        /// Draws the clouds, with their shadows and distant showers.
        enabled: bool = true;
        /// About the share of the sky that clouds hide. If negative, it follows `rain.intensity`.
        coverage: f32 = -1.0, -1 to 1 "";
        /// At 1, the cloud base is half as high and the layer three times as thick. If negative, it follows the rain.
        storminess: f32 = -1.0, -1 to 1 "";
        /// The height of the cloud base over `sky.ground_level`, in fair weather. Rain haze ends at the base too.
        base: f32 = 1400.0, 20 to 12_000 "m";
        /// The thickness of the cloud layer, in fair weather.
        thickness: f32 = 1500.0, 50 to 6000 "m";
        /// The extinction coefficient of the densest cloud.
        density: f32 = 0.025, 0.0001 to 0.5 "per m";
        /// About how wide one cloud is.
        size: f32 = 2000.0, 100 to 20_000 "m";
        /// How deeply fine noise erodes the clouds' edges.
        detail: f32 = 1.0, 0 to 2 "";
        /// Multiplies the light that clouds scatter.
        colour: Vec3 = Vec3::ONE, 0 to 2 "";
        /// The speed at which clouds drift, as a multiple of `rain.wind`.
        speed: f32 = 3.0, 0 to 1000 "";
        /// The rain in distant showers under the thickest cloud, unless `rain.intensity` is more. It is drawn as fog.
        shafts: f32 = 6.0, 0 to 300 "mm/h";
        /// Hides the rain from a camera that is above the clouds.
        dry_above: bool = true;
        /// Pixels along the side of a texel of the cloud buffer. A quarter of its texels are ray marched in each frame.
        cell: u32 = 2, 1 to 16 "";
        /// Samples along each ray through the clouds.
        steps: u32 = 64, 8 to 256 "";
    }

    /// Lightning, which lights clouds, fog, rain and the host's scene.
    lightning: LightningSettings {
        /// How often lightning strikes. If negative, once a minute for each 10 mm/h of rain over 60.
        rate: f32 = -1.0, -1 to 60 "strikes a minute";
        /// The light of a flash, as a multiple of the sky's.
        brightness: f32 = 3.0, 0 to 100 "";
        /// The mean distance of strikes from the first view. Each falls within half of this either way.
        distance: f32 = 2000.0, 50 to 20_000 "m";
    }

    /// Height fog, banks of fog and the haze of rain.
    fog: FogSettings {
        /// Draws height fog, fog banks and rain haze.
        enabled: bool = true;
        /// The height fog's extinction coefficient at `base` and below. Visibility is about 3 divided by this.
        density: f32 = 0.0005, 0 to 10 "per m";
        /// The world height above which the fog thins.
        base: f32 = 0.0, -100_000 to 100_000 "m";
        /// The fog's scale height: the rise over which it thins by a factor of e.
        falloff: f32 = 60.0, 0.1 to 1_000_000 "m";
        /// The fog's albedo.
        colour: Vec3 = Vec3::ONE, 0 to 1 "";
        /// The anisotropy of the fog's scattering. Higher values make it glow more when backlit.
        forwardness: f32 = 0.5, -0.9 to 0.9 "";
        /// Scales the haze that rain makes, near and far. There is none under cover.
        rain_haze: f32 = 1.0, 0 to 100 "";
        /// Scales the glow that fog makes round local lights.
        lamps: f32 = 1.0, 0 to 100 "";
        /// How strongly thick fog blurs what is seen through it.
        blur: f32 = 0.6, 0 to 1 "";
        /// The angular radius of the fog's blur.
        blur_angle: f32 = 0.8, 0.1 to 5 "degrees";
        /// Pixels along the side of a froxel, a cell of the fog's frustum-aligned grid.
        cell: u32 = 12, 4 to 64 "";
        /// Depth slices of froxels, from the camera to 64 km. Three in five lie within 100 m.
        slices: u32 = 64, 16 to 256 "";
    }

    /// How water sources are drawn. The host leaves them out of its own picture.
    water: WaterSettings {
        /// Draws water sources, and lands drops on their waves. A host that gives its own water heights draws its own.
        enabled: bool = true;
        /// The significant wave height in still air: the mean of the highest third of the waves, from trough to crest.
        wave_height: f32 = 0.04, 0 to 20 "m";
        /// The wavelength of the main waves.
        wave_length: f32 = 3.0, 0.2 to 400 "m";
        /// The share by which each m/s of wind raises the waves and steepens the chop.
        wind_gain: f32 = 0.15, 0 to 2 "";
        /// The slope of the smallest waves, which tilt the normal but do not displace the surface.
        chop: f32 = 0.035, 0 to 0.5 "";
        /// The water's roughness, which stands for detail finer than `chop`.
        roughness: f32 = 0.1, 0.02 to 1 "";
        /// The steepness of the rings that drops make on water. They need `wet.enabled`.
        rings: f32 = 0.5, 0 to 2 "";
        /// The water's extinction coefficient for red, green and blue.
        extinction: Vec3 = vec3(0.55, 0.22, 0.2), 0 to 50 "per m";
        /// The albedo of deep water.
        colour: Vec3 = vec3(0.008, 0.035, 0.04), 0 to 1 "";
        /// The strength of refraction at the surface. One is physical, and zero turns it off.
        refraction: f32 = 1.0, 0 to 1 "";
        /// The strength of the caustics that waves cast under water.
        caustics: f32 = 0.7, 0 to 1 "";
        /// The amount of foam on high crests and along shores.
        foam: f32 = 0.6, 0 to 2 "";
        /// Ray-march steps for screen-space reflections. With zero, water reflects only the sky.
        reflection_steps: u32 = 24, 0 to 128 "";
        /// How far ahead of a half-submerged camera the waterline is drawn, as on the port of a diver's camera housing.
        port: f32 = 0.25, 0 to 2 "m";
    }
}
