/** A refusal or failure as an AWS service would report it; `name` is its error code. */
export class AwsError extends Error {
  override readonly name: string;
  readonly status: number;

  constructor(status: number, code: string, message: string) {
    super(message);
    this.name = code;
    this.status = status;
  }
}
