import "/simcord-app.js";
import "/typing.js";
import "/countdowns.js";
