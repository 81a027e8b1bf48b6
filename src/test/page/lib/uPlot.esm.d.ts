// The server takes this file from a WebJar. Its types come from the same release on npm.
import uPlot from "uplot";
export default uPlot;
