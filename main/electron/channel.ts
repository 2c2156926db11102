/** The one IPC channel. It carries the same messages as the server's WebSocket. */
export const CHANNEL = 'tidemark';
