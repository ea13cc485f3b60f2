import jsQR from "jsqr";

const BETWEEN_LOOKS_MS = 120;

/** Shows the camera in `video`, and yields the text of each code that it sees for as long as `wanted`. */
export async function* codesSeen(video: HTMLVideoElement, wanted: () => boolean) {
  const stream = await navigator.mediaDevices.getUserMedia({
    video: { facingMode: "environment", width: 960 },
  });
  try {
    video.srcObject = stream;
    await video.play();
    const canvas = document.createElement("canvas");
    const frame = canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
    while (wanted()) {
      const [width, height] = [video.videoWidth, video.videoHeight];
      if (width) {
        Object.assign(canvas, { width, height });
        frame.drawImage(video, 0, 0);
        const { data } = frame.getImageData(0, 0, width, height);
        const code = jsQR(data, width, height, { inversionAttempts: "dontInvert" });
        if (code?.data) yield code.data;
      }
      await new Promise((resolve) => setTimeout(resolve, BETWEEN_LOOKS_MS));
    }
  } finally {
    for (const track of stream.getTracks()) track.stop();
  }
}
