/** Whether a desktop VS Code could open a window here. */
export function hasDesktop(): boolean {
  return process.platform !== "linux" || Boolean(process.env.DISPLAY ?? process.env.WAYLAND_DISPLAY);
}
