import "/simcord-app.js";
import "/typing.js";
import "/emoji_sizes.js";
import "/countdowns.js";
