import { XMLBuilder } from 'fast-xml-parser';
import type { AwsError } from '../aws-error.ts';
import { type Exchange, send } from '../http.ts';

const builder = new XMLBuilder();

export function sendXml({ response }: Exchange, document: object, status = 200): void {
  const xml = `<?xml version="1.0" encoding="UTF-8"?>\n${builder.build(document)}`;
  send(response, status, 'application/xml', xml);
}

export function sendXmlError(exchange: Exchange, { status, name, message }: AwsError): void {
  sendXml(exchange, { Error: { Code: name, Message: message } }, status);
}
