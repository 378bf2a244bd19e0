import "/simcord.js";
import "/typing.js";
import "/countdowns.js";
