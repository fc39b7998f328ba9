//! The settings of the sky, the clouds, the fog and the water.

use glam::{Vec3, vec3};

use super::declare::groups;

groups! {
    /// One control for all of the weather.
    weather: WeatherSettings {
        /// From fair at 0, through the presets, to a storm at 1. It overrides `rain.intensity` and the numbers of drops, splashes and mist, and has cloud, haze and lightning follow the rain. Below zero, it is off.
        severity: f32 = -1.0, -1 to 1 "";
    }

    /// The atmosphere of a round planet, which lies straight beneath each camera.
    sky: SkySettings {
        /// Draws it, and takes the ambient light from it. The host's sun is then the one above the air.
        enabled: bool = true;
        /// Solar time, for a host that asks where the sun is.
        time_of_day: f32 = 15.0, 0 to 24 "hours";
        /// Likewise, the day of the year.
        day: f32 = 80.0, 1 to 366 "";
        /// Likewise, the latitude.
        latitude: f32 = 45.0, -90 to 90 "degrees";
        /// Likewise, how far north is turned from −Z towards +X.
        north: f32 = 0.0, -360 to 360 "degrees";
        /// The height of the planet's surface. The scene may go below it.
        ground_level: f32 = 0.0, -100_000 to 100_000 "m";
        /// Its albedo.
        ground_colour: Vec3 = vec3(0.12, 0.13, 0.11), 0 to 1 "";
        /// Its radius.
        planet_radius: f32 = 6360.0, 100 to 100_000 "km";
        /// The height at which the air ends.
        height: f32 = 100.0, 10 to 1000 "km";
        /// How much its gases scatter at the ground.
        gas: Vec3 = vec3(5.8, 13.5, 33.1), 0 to 1000 "per 1,000 km";
        /// The height in which they thin by a factor of e.
        gas_height: f32 = 8.0, 0.5 to 200 "km";
        /// How much dust and damp scatter at the ground.
        haze: f32 = 8.0, 0 to 2000 "per 1,000 km";
        /// The height in which they thin by a factor of e.
        haze_height: f32 = 1.2, 0.2 to 200 "km";
        /// How closely they keep their light round the sun.
        haze_forwardness: f32 = 0.8, 0 to 0.95 "";
        /// How much the ozone layer absorbs, at 25 km.
        ozone: Vec3 = vec3(1.4, 1.8, 0.06), 0 to 100 "per 1,000 km";
        /// The width of the sun's disc. Zero hides it.
        sun_size: f32 = 0.53, 0 to 20 "degrees";
        /// The radiance of the night sky. The default is about that under a full moon.
        night: Vec3 = vec3(0.05, 0.07, 0.12), 0 to 100_000 "millionths of the sun's irradiance";
        /// The brightness of the stars against it.
        stars: f32 = 1.0, 0 to 100 "";
    }

    /// A layer of volumetric cloud.
    clouds: CloudSettings {
        /// Draws it, with its shadows and its showers.
        enabled: bool = true;
        /// About the share of the sky that it hides. Below zero, it follows the rain.
        coverage: f32 = -1.0, -1 to 1 "";
        /// At 1, the base is half as high and the layer three times as thick. Below zero, it follows the rain.
        storminess: f32 = -1.0, -1 to 1 "";
        /// The base's height over `sky.ground_level`, in fair weather. Rain haze ends there too.
        base: f32 = 1400.0, 20 to 12_000 "m";
        /// The layer's thickness, in fair weather.
        thickness: f32 = 1500.0, 50 to 6000 "m";
        /// The extinction of the densest cloud.
        density: f32 = 0.025, 0.0001 to 0.5 "per m";
        /// About how wide one cloud is.
        size: f32 = 2000.0, 100 to 20_000 "m";
        /// How deeply fine billows fray the edges.
        detail: f32 = 1.0, 0 to 2 "";
        /// Multiplies their light.
        colour: Vec3 = Vec3::ONE, 0 to 2 "";
        /// Their speed, as a multiple of `rain.wind`.
        speed: f32 = 3.0, 0 to 1000 "";
        /// The rain of distant showers under the thickest cloud, unless `rain.intensity` is more. The fog draws them.
        shafts: f32 = 6.0, 0 to 300 "mm/h";
        /// Hides the rain from a camera that is above them.
        dry_above: bool = true;
        /// Pixels along the side of a texel of their picture. A quarter of the texels are marched in a frame.
        cell: u32 = 2, 1 to 16 "";
        /// Samples along a ray.
        steps: u32 = 64, 8 to 256 "";
    }

    /// Lightning, which lights clouds, fog, rain and the host's scene.
    lightning: LightningSettings {
        /// Below zero, there is one a minute for each 10 mm/h over 60.
        rate: f32 = -1.0, -1 to 60 "strikes a minute";
        /// The light of a flash, as a multiple of the sky's.
        brightness: f32 = 3.0, 0 to 100 "";
        /// How far from the first view they strike, to within a half.
        distance: f32 = 2000.0, 50 to 20_000 "m";
    }

    /// Height fog, banks of fog and the haze of rain.
    fog: FogSettings {
        /// Draws them.
        enabled: bool = true;
        /// The extinction at `base` and below. Things vanish at about 3 over this.
        density: f32 = 0.0005, 0 to 10 "per m";
        /// The height above which it thins.
        base: f32 = 0.0, -100_000 to 100_000 "m";
        /// The height in which it thins by a factor of e.
        falloff: f32 = 60.0, 0.1 to 1_000_000 "m";
        /// Its albedo.
        colour: Vec3 = Vec3::ONE, 0 to 1 "";
        /// How strongly it glows against the light.
        forwardness: f32 = 0.5, -0.9 to 0.9 "";
        /// Scales the haze of rain, near and far. There is none under cover.
        rain_haze: f32 = 1.0, 0 to 100 "";
        /// Scales the glow round lamps.
        lamps: f32 = 1.0, 0 to 100 "";
        /// How much of what is seen through thick fog is blurred.
        blur: f32 = 0.6, 0 to 1 "";
        /// The radius of that blur.
        blur_angle: f32 = 0.8, 0.1 to 5 "degrees";
        /// Pixels along the side of a froxel.
        cell: u32 = 12, 4 to 64 "";
        /// Froxels from the camera to 64 km. Three in five lie within 100 m.
        slices: u32 = 64, 16 to 256 "";
    }

    /// The sources that are water. The host leaves them out of its own picture.
    water: WaterSettings {
        /// Draws them, and lands drops on their waves. A target with its own water heights draws its own.
        enabled: bool = true;
        /// The mean height of the highest third of the waves, from trough to crest, in still air.
        wave_height: f32 = 0.04, 0 to 20 "m";
        /// The length of the main waves.
        wave_length: f32 = 3.0, 0.2 to 400 "m";
        /// The share by which each m/s of wind raises them, and steepens the chop.
        wind_gain: f32 = 0.15, 0 to 2 "";
        /// The slope of the wavelets, which have no height.
        chop: f32 = 0.035, 0 to 0.5 "";
        /// The roughness that is finer still.
        roughness: f32 = 0.1, 0.02 to 1 "";
        /// The steepness of the rings that drops make. They need `wet.enabled`.
        rings: f32 = 0.5, 0 to 2 "";
        /// How fast it takes each colour out of the light.
        extinction: Vec3 = vec3(0.55, 0.22, 0.2), 0 to 50 "per m";
        /// The albedo of deep water.
        colour: Vec3 = vec3(0.008, 0.035, 0.04), 0 to 1 "";
        /// The share of the true bending with which it shifts what lies beyond it.
        refraction: f32 = 1.0, 0 to 1 "";
        /// The strength of the light that waves gather under them.
        caustics: f32 = 0.7, 0 to 1 "";
        /// The foam on high crests and along shores.
        foam: f32 = 0.6, 0 to 2 "";
        /// Steps with which a reflection looks for the scene. With none, it shows only the sky.
        reflection_steps: u32 = 24, 0 to 128 "";
        /// How far ahead of the camera the waterline crosses the picture, as on the glass of a diver's housing.
        port: f32 = 0.25, 0 to 2 "m";
    }
}
